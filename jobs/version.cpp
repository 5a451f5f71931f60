#include <hashcut/jobs/version.h>
#include <hwy/targets.h>

namespace hashcut {

std::string_view version() { return HASHCUT_VERSION; }

std::string_view vector_target() {
  // The lower the bit, the better the target.
  const int64_t usable = hwy::SupportedTargets() & HWY_TARGETS;
  return hwy::TargetName(usable & -usable);
}

}  // namespace hashcut
