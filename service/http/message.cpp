#include "http/message.hpp"

#include <charconv>

#include <nlohmann/json.hpp>

#include "core/util/text.hpp"

namespace benchgate::http {
namespace {

std::string percent_decode(std::string_view text, bool plus_is_space) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      decoded += plus_is_space && text[i] == '+' ? ' ' : text[i];
      continue;
    }
    const std::string_view digits = text.substr(i + 1, 2);
    unsigned char byte = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() != 2) {
      throw Refusal(400, "a percent sign must be followed by two hexadecimal digits");
    }
    decoded += static_cast<char>(byte);
    i += 2;
  }
  return decoded;
}

}  // namespace

std::string Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

std::optional<std::string> Request::parameter(const std::string& name) const {
  const auto found = query.find(name);
  return found == query.end() ? std::nullopt : std::optional(found->second);
}

Refusal::Refusal(int status, const std::string& message, Fields headers)
    : std::runtime_error(message), status_(status), headers_(std::move(headers)) {}

Response Refusal::response() const {
  Response response = json_response({{"error", what()}}, status_);
  response.headers = headers_;
  return response;
}

Response json_response(const OrderedJson& document, int status) {
  return {.status = status, .body = dump_json(document)};
}

void require_method(const Request& request, const std::string& method) {
  if (request.method != method) throw Refusal(405, "this address takes " + method, {{"Allow", method}});
}

void parse_target(std::string_view target, Request& request) {
  const auto question = std::min(target.find('?'), target.size());
  for (const std::string& segment : split(target.substr(0, question), '/')) {
    if (!segment.empty()) request.path.push_back(percent_decode(segment, false));
  }
  if (question < target.size()) request.query = parse_form(target.substr(question + 1));
}

Fields parse_form(std::string_view text) {
  Fields fields;
  for (const std::string& pair : split(text, '&')) {
    const auto equals = pair.find('=');
    if (pair.empty()) continue;
    fields[percent_decode(pair.substr(0, equals), true)] =
        equals == std::string::npos ? "" : percent_decode(pair.substr(equals + 1), true);
  }
  return fields;
}

}  // namespace benchgate::http
