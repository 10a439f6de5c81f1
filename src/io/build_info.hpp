#pragma once

namespace miniapp::io {

struct BuildInfo {
  const char* version;
  const char* commit;
  const char* compiler;
};

BuildInfo build_info();

}  // namespace miniapp::io
