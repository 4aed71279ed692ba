#include "http/transfer.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include "core/system/crypto.hpp"
#include "core/util/text.hpp"

namespace benchgate::http {
namespace {

constexpr std::size_t least_to_compress = 1024;

bool takes_gzip(const Request& request) {
  for (const std::string& offer :
       split(replace_all(lower_case(request.header("accept-encoding")), " ", ""), ',')) {
    if (offer == "gzip" || (offer.starts_with("gzip;q=") && parse_number(offer.substr(7)) > 0.0)) return true;
  }
  return false;
}

std::string gzipped(const std::string& text) {
  constexpr int gzip_framing = 15 + 16;
  z_stream stream{};
  if (deflateInit2(&stream, 4, Z_DEFLATED, gzip_framing, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace

Response apply_etag_and_gzip(const Request& request, Response response) {
  if (request.method != "GET" || response.status != 200) return response;
  const std::string tag = '"' + sha256_hex(response.body).substr(0, 24) + '"';
  // Weak, since the compressed form has the same one.
  response.headers.insert(
      {{"ETag", "W/" + tag}, {"Cache-Control", "private, no-cache"}, {"Vary", "Accept-Encoding"}});
  if (request.header("if-none-match").find(tag) != std::string::npos) {
    response.status = 304;
    response.body.clear();
  } else if (response.body.size() >= least_to_compress && takes_gzip(request)) {
    response.body = gzipped(response.body);
    response.headers["Content-Encoding"] = "gzip";
  }
  return response;
}

}  // namespace benchgate::http
