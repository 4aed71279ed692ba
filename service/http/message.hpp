#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/util/json.hpp"

namespace benchgate::http {

using Fields = std::map<std::string, std::string>;

struct Request {
  std::string method;
  /// The path's segments, decoded.
  std::vector<std::string> path;
  Fields query;
  /// By name, in lower case.
  Fields headers;
  std::string body;

  std::string header(const std::string& name) const;
  std::optional<std::string> parameter(const std::string& name) const;
};

/// Each has threads of its own, so that no kind of request waits behind a slower kind. The last two take one
/// at a time, which bounds memory.
enum class Lane { status, read, write, large_read, upload };

struct Response {
  int status = 200;
  std::string content_type = "application/json";
  std::string body;
  Fields headers;
};

/// Thrown by a handler to answer with a JSON error.
class Refusal : public std::runtime_error {
 public:
  Refusal(int status, const std::string& message, Fields headers = {});

  Response response() const;

 private:
  int status_;
  Fields headers_;
};

Response json_response(const OrderedJson& document, int status = 200);

/// Throws a Refusal unless the request has this method.
void require_method(const Request& request, const std::string& method);

/// Fills in the path and the query. Throws a Refusal if an escape is malformed.
void parse_target(std::string_view target, Request& request);

/// A query string, or a form's body.
Fields parse_form(std::string_view text);

}  // namespace benchgate::http
