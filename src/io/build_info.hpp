#pragma once

namespace miniapp::io {

struct BuildInfo {
  const char* version;
  const char* commit;
  const char* compiler;
  const char* build_type;
  const char* flags;
};

BuildInfo build_info();

}  // namespace miniapp::io
