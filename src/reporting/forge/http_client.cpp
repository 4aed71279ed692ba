#include "reporting/forge/http_client.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include <curl/curl.h>
#include <fmt/core.h>

#include "core/system/files.hpp"
#include "core/system/interrupt.hpp"
#include "core/util/limits.hpp"
#include "core/util/text.hpp"

namespace benchgate {
namespace {

constexpr std::size_t largest_reply = limits::result_file_bytes;

std::size_t take_body(char* data, std::size_t /*one*/, std::size_t size, void* reply) {
  std::string& body = static_cast<HttpReply*>(reply)->body;
  body.append(data, size);
  return body.size() > largest_reply ? 0 : size;
}

std::size_t take_header(char* data, std::size_t /*one*/, std::size_t size, void* reply) {
  auto& headers = static_cast<HttpReply*>(reply)->headers;
  const std::string_view line(data, size);
  if (line.starts_with("HTTP/")) {
    headers.clear();
  } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
    headers[lower_case(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  return size;
}

int abort_when_interrupted(void* /*data*/, curl_off_t /*a*/, curl_off_t /*b*/, curl_off_t /*c*/,
                           curl_off_t /*d*/) {
  return interrupt_signal();
}

/// The portable build brings its own libcurl, which cannot know where this distribution keeps its
/// certificates.
std::optional<std::string> certificate_file() {
  if (auto chosen = environment_variable("SSL_CERT_FILE")) return chosen;
  for (const char* path :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
    if (fs::exists(path)) return path;
  }
  return std::nullopt;
}

}  // namespace

std::string HttpReply::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

std::optional<std::int64_t> HttpReply::date() const {
  const std::int64_t seconds = curl_getdate(header("date").c_str(), nullptr);
  return seconds > 0 ? std::optional(seconds) : std::nullopt;
}

HttpReply send_http(const HttpCall& call) {
  static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(), curl_easy_cleanup);
  if (initialised != CURLE_OK || !handle) throw std::runtime_error("cannot start libcurl");
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(curl_slist_append(nullptr, "Expect:"),
                                                                      curl_slist_free_all);
  for (const std::string& header : call.headers)
    headers.reset(curl_slist_append(headers.release(), header.c_str()));

  HttpReply reply;
  const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(handle.get(), option, value); };
  set(CURLOPT_URL, call.url.c_str());
  set(CURLOPT_CUSTOMREQUEST, call.method.c_str());
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_USERAGENT, "benchgate/" BENCHGATE_VERSION);
  set(CURLOPT_PATH_AS_IS, 1L);
  if (const auto certificates = certificate_file()) set(CURLOPT_CAINFO, certificates->c_str());
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, 5L);
  set(CURLOPT_POSTREDIR, long{CURL_REDIR_POST_301 | CURL_REDIR_POST_302});
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, 10L);
  set(CURLOPT_TIMEOUT, call.timeout_seconds);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFOFUNCTION, abort_when_interrupted);
  set(CURLOPT_WRITEFUNCTION, take_body);
  set(CURLOPT_WRITEDATA, &reply);
  set(CURLOPT_HEADERFUNCTION, take_header);
  set(CURLOPT_HEADERDATA, &reply);
  if (call.method != "GET") {
    set(CURLOPT_POSTFIELDS, call.body.data());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(call.body.size()));
  }
  const CURLcode outcome = curl_easy_perform(handle.get());
  if (outcome == CURLE_ABORTED_BY_CALLBACK) throw Interrupted();
  if (outcome != CURLE_OK) {
    throw std::runtime_error(fmt::format("{} {}: {}", call.method, call.url, curl_easy_strerror(outcome)));
  }
  curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &reply.status);
  return reply;
}

std::string escape_for_url(const std::string& text) {
  const std::unique_ptr<char, decltype(&curl_free)> escaped(curl_easy_escape(nullptr, text.c_str(), 0),
                                                            curl_free);
  return escaped.get();
}

std::string origin_of(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  if (!url.starts_with("http://") && !url.starts_with("https://")) return {};
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) return {};
  const auto part = [&](CURLUPart which) {
    char* text = nullptr;
    curl_url_get(parsed.get(), which, &text, CURLU_DEFAULT_PORT);
    const std::unique_ptr<char, decltype(&curl_free)> owned(text, curl_free);
    return lower_case(text != nullptr ? text : "");
  };
  return fmt::format("{}://{}:{}", part(CURLUPART_SCHEME), part(CURLUPART_HOST), part(CURLUPART_PORT));
}

}  // namespace benchgate
