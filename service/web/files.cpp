#include "web/files.hpp"

#include <fmt/format.h>

namespace benchgate::web {
namespace {

constexpr const char* content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri "
    "'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

const std::map<std::string_view, std::string_view>& files() {
  static const std::map<std::string_view, std::string_view> by_name{
#include "web_files.inc"
  };
  return by_name;
}

std::string content_type_of(const std::string& name) {
  static const http::Fields types{{"html", "text/html"},        {"js", "text/javascript"},
                                  {"css", "text/css"},          {"svg", "image/svg+xml"},
                                  {"json", "application/json"}, {"yaml", "application/yaml"}};
  return types.at(name.substr(name.rfind('.') + 1)) + "; charset=utf-8";
}

}  // namespace

std::optional<http::Response> serve_file(const http::Request& request) {
  const std::string name =
      request.path.empty() ? "index.html" : fmt::format("{}", fmt::join(request.path, "/"));
  const auto file = files().find(name);
  if (file == files().end()) return std::nullopt;
  http::require_method(request, "GET");
  return http::Response{
      .content_type = content_type_of(name),
      .body = std::string(file->second),
      .headers = {{"Content-Security-Policy", content_policy}, {"Referrer-Policy", "no-referrer"}}};
}

}  // namespace benchgate::web
