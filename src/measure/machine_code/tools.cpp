#include "measure/machine_code/tools.hpp"

#include "core/util/text.hpp"

namespace benchgate::machine_code {

std::string with_arguments(std::string_view script, const std::vector<std::string>& arguments) {
  std::string text = "set --";
  for (const std::string& argument : arguments) text += ' ' + shell_quote(argument);
  return (text + '\n').append(script);
}

}  // namespace benchgate::machine_code
