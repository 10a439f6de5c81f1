#pragma once

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace miniapp {

/// While it lives, this thread takes subnormal numbers for zero. On x86 they are very slow.
class FlushSubnormals {
public:
#ifdef __SSE2__
  FlushSubnormals() { _mm_setcsr(saved_ | flush_results | flush_operands); }
  ~FlushSubnormals() { _mm_setcsr(saved_); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;

private:
  static constexpr unsigned flush_results = 0x8000;
  static constexpr unsigned flush_operands = 0x40;
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace miniapp
