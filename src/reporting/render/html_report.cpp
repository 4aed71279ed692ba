#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/model/report_json.hpp"
#include "core/util/json.hpp"
#include "core/util/text.hpp"
#include "reporting/render/report_formats.hpp"
#include "reporting/render/worded_report.hpp"

namespace benchgate {
namespace {

/// The dashboard's own files, by their names without the folder.
constexpr auto page_files = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "report_page.inc"
});

/// A module at a data: address has no neighbours, so its imports become names for the import map to resolve.
std::string module_address(std::string_view source) {
  std::string text(source);
  for (const char* folder : {"./lib/", "./parts/", "../lib/", "./"})
    text = replace_all(std::move(text), fmt::format("from \"{}", folder), "from \"");
  std::string address = "data:text/javascript;charset=utf-8,";
  for (const char byte : text) {
    const bool is_plain =
        byte >= ' ' && byte <= '~' && std::string_view("%#<").find(byte) == std::string::npos;
    address += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
  }
  return address;
}

}  // namespace

std::string html_report(const Report& report) {
  std::string_view style;
  OrderedJson modules;
  for (const auto& [name, text] : page_files) {
    if (name == "style.css") {
      style = text;
    } else {
      modules[std::string(name)] = module_address(text);
    }
  }
  // Users' text is only in the JSON, where nothing but a < could end its element.
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>benchgate</title>
<link rel="icon" href="data:,">
<style>{}</style>
<script type="importmap">{}</script>
<script type="module">import "report_page.js";</script>
</head>
<body>
<main tabindex="-1"><noscript>This report needs JavaScript.</noscript></main>
<script type="application/json" id="report">{}</script>
</body>
</html>
)",
                     style, dump_compact({{"imports", modules}}),
                     replace_all(with_wording(report_to_json(report), report), "<", "\\u003c"));
}

}  // namespace benchgate
