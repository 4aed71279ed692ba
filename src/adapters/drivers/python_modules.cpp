#include "adapters/drivers/python_modules.hpp"

namespace benchgate {

std::map<std::string, std::string> python_modules() {
  return {
#include "python_modules.inc"
  };
}

}  // namespace benchgate
