#include "miniapp/detail/halo/transport/stream.hpp"

#include <tuple>

#include "miniapp/detail/core/runtime/gpu_runtime.hpp"

namespace miniapp::halo {

#ifdef MINIAPP_GPU

namespace {

using device::native_stream;
using NativeStream = MINIAPP_GPU_API(Stream_t);
using NativeEvent = MINIAPP_GPU_API(Event_t);

#ifdef KOKKOS_ENABLE_HIP
/// Kokkos's pinned memory is not coherent on AMD's GPUs. The host sees what a kernel wrote there
/// only after an event with this flag.
constexpr unsigned visible_to_host = hipEventReleaseToSystem;
#else
constexpr unsigned visible_to_host = 0;
#endif

NativeEvent native_event(const std::shared_ptr<void>& handle) {
  return static_cast<NativeEvent>(handle.get());
}

std::shared_ptr<void> create_priority_stream() {
  int least = 0;
  int greatest = 0;
  device::check(MINIAPP_GPU_API(DeviceGetStreamPriorityRange)(&least, &greatest));
  NativeStream stream{};
  device::check(MINIAPP_GPU_API(StreamCreateWithPriority)(
      &stream, MINIAPP_GPU_API(StreamNonBlocking), greatest));
  return {stream, [](NativeStream owned) { std::ignore = MINIAPP_GPU_API(StreamDestroy)(owned); }};
}

}  // namespace

void* native_handle(const ExecutionSpace& stream) { return native_stream(stream); }

PriorityStream::PriorityStream()
    : handle_(create_priority_stream()), space_(static_cast<NativeStream>(handle_.get())) {}

void Event::record(const ExecutionSpace& stream) {
  if (!handle_) {
    const unsigned timing =
        use_ == Use::timing ? MINIAPP_GPU_API(EventDefault) : MINIAPP_GPU_API(EventDisableTiming);
    NativeEvent event{};
    device::check(MINIAPP_GPU_API(EventCreateWithFlags)(&event, timing | visible_to_host));
    handle_ = {event,
               [](NativeEvent owned) { std::ignore = MINIAPP_GPU_API(EventDestroy)(owned); }};
  }
  device::check(MINIAPP_GPU_API(EventRecord)(native_event(handle_), native_stream(stream)));
}

void Event::hold_back(const ExecutionSpace& stream) const {
  device::check(MINIAPP_GPU_API(StreamWaitEvent)(native_stream(stream), native_event(handle_), 0));
}

void Event::wait() const {
  device::check(MINIAPP_GPU_API(EventSynchronize)(native_event(handle_)));
}

double Event::seconds_after(const Event& earlier) const {
  float milliseconds = 0;
  device::check(MINIAPP_GPU_API(EventElapsedTime)(&milliseconds, native_event(earlier.handle_),
                                                  native_event(handle_)));
  return 1e-3 * milliseconds;
}

#else

void* native_handle(const ExecutionSpace& /*stream*/) { return nullptr; }

PriorityStream::PriorityStream() = default;

void Event::record(const ExecutionSpace& /*stream*/) {
  if (use_ == Use::timing) time_ = std::chrono::steady_clock::now();
}

void Event::hold_back(const ExecutionSpace& /*stream*/) const {}
void Event::wait() const {}

double Event::seconds_after(const Event& earlier) const {
  return std::chrono::duration<double>(time_ - earlier.time_).count();
}

#endif

}  // namespace miniapp::halo
