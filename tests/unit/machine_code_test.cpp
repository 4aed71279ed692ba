#include "core/model/report_json.hpp"
#include "core/util/text.hpp"
#include "measure/machine_code/comparison.hpp"
#include "measure/machine_code/cubin.hpp"
#include "measure/machine_code/disassembly.hpp"
#include "measure/machine_code/line_diff.hpp"
#include "measure/machine_code/names.hpp"
#include "reporting/render/code_wording.hpp"
#include "reporting/render/kernel_names.hpp"
#include "reporting/render/render.hpp"
#include "samples.hpp"

namespace benchgate::test {
namespace {

using machine_code::Kernel;

/// Applies a unified diff, and checks every line that it quotes.
std::string patched(const std::string& text, const std::string& diff) {
  const auto lines = split(text, '\n');
  std::string result;
  std::size_t next = 0;
  for (const std::string& line : split(diff, '\n')) {
    if (line.starts_with("@@")) {
      for (; next + 1 < std::stoul(line.substr(4)); ++next) result += lines.at(next) + '\n';
      continue;
    }
    if (line[0] != '+' && lines.at(next++) != line.substr(1)) return "a line does not match";
    if (line[0] != '-') result += line.substr(1) + '\n';
  }
  for (; next < lines.size(); ++next) result += lines[next] + '\n';
  return result;
}

std::string random_lines(Random& random, std::size_t count, unsigned kinds) {
  std::string text;
  while (count-- > 0) text += 'i' + std::to_string(random() % kinds) + '\n';
  return text;
}

TEST(LineDiff, TurnsOneTextIntoTheOther) {
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const std::string common = random_lines(random, random() % 20, 50);
    const auto part = [&] { return random_lines(random, random() % 8, 3); };
    const std::string before = part() + common + part();
    const std::string after = part() + common + part();
    ASSERT_EQ(patched(before, machine_code::unified_diff(before, after)), after) << before;
  }
  for (const std::size_t length : {0, 700, 4000}) {
    const std::string one = random_lines(random, 3000, 200);
    const std::string other = random_lines(random, length, 200);
    EXPECT_EQ(patched(one, machine_code::unified_diff(one, other)), other);
    EXPECT_EQ(patched(other, machine_code::unified_diff(other, one)), one);
  }
  EXPECT_EQ(machine_code::unified_diff("a\nb\nc\nd\ne\nf\n", "a\nb\nc\nd\nE\nf\n"),
            "@@ -2,5 +2,5 @@\n b\n c\n d\n-e\n+E\n f\n");
}

TEST(KernelNames, LoseWhatDependsOnTheBuild) {
  EXPECT_EQ(
      machine_code::readable_name("void cub::CUB_300001_SM_900::Scan<_INTERNAL_1f_4_k_cu_ab::Op>(int*)"),
      "cub::Scan<Op>(int*)");
  EXPECT_EQ(machine_code::stable_symbol("_ZN27_INTERNAL_c873ae98_4_k_cu_x5tableE"), "_ZN5tableE");
  EXPECT_EQ(machine_code::without_arguments("a::map<b<1>, (c)2>(void (*)(int))"), "a::map");
  const std::map<std::string, std::string> names{
      {"a::map<a::Policy<int, 128>, a::Pair<int>, (a::c)2, true>(int*)", "map<Pair<int>, (c)2>"},
      {"a::map<a::Policy<int, 256>, a::Pair<int>, (a::c)3, true>(int*)", "map<Pair<int>, (c)3>"},
      {"a::map<a::Policy<long, 128>, a::Pair<long>, (a::c)2, true>(long*)", "map<Pair<long>, (c)2>"},
      {"alone<int, 4>(int*)", "alone"},
      {"at::native::elementwise_kernel<128, 4, "
       "at::native::gpu_kernel_impl_nocast<at::native::BinaryFunctor<float, float, float, "
       "at::native::binary_internal::MulFunctor<float> > >(at::TensorIteratorBase&)::{lambda(int)#1}>(int)",
       "elementwise_kernel[MulFunctor]"},
      {"at::native::reduce_kernel<512, 1, at::native::ReduceOp<float, at::native::MeanOps<float>, 4> >(int)",
       "reduce_kernel[MeanOps]"},
      {"at::native::vectorized_elementwise_kernel<4, "
       "at::native::GeluCUDAKernelImpl(at::TensorIteratorBase&)::{lambda()#2}>(int)",
       "vectorized_elementwise_kernel[GeluCUDAKernelImpl]"},
      {"fill(double*)", "fill"},
      {"fill(float*)", "fill #2"}};
  std::set<std::string> full;
  for (const auto& [name, shortened] : names) full.insert(name);
  EXPECT_EQ(short_kernel_names(full), names);
}

Kernel kernel_with(const std::string& name, const std::string& code, std::size_t registers = 24) {
  return {.name = name, .architecture = "sm_90", .code = code, .resources = {1, registers, 0, 0, 0}};
}

CodeDiff compared(const Sides<std::vector<Kernel>>& kernels, machine_code::Room room = {}) {
  Sides<std::vector<const Kernel*>> pointers;
  for (const Side side : both_sides) {
    for (const Kernel& kernel : kernels[side]) pointers[side].push_back(&kernel);
  }
  return machine_code::compare_kernels(pointers, room);
}

TEST(KernelPairing, GoesByCodeWhereNamesAreSharedOrChanged) {
  const CodeDiff diff = compared(
      {{kernel_with("fill()", "a\n"), kernel_with("fill()", "b\n"), kernel_with("fill()", "b\n"),
        kernel_with("map<1>()", "c\n"), kernel_with("map<2>()", "d\n"), kernel_with("tile<8>()", "e\n")},
       {kernel_with("fill()", "b\n"), kernel_with("fill()", "a\n"), kernel_with("map<2, X>()", "d\n"),
        kernel_with("map<1, X>()", "c\n"), kernel_with("tile<16>()", "f\n")}});
  EXPECT_THAT(diff.counts, ElementsAre(1, 0, 0, 2, 2));
  EXPECT_EQ(diff.kernels[0].previous_name, "tile<8>()");
  EXPECT_EQ(diff.kernels[1].previous_name, "map<1>()");
}

TEST(KernelPairing, TheSameTextIsNotEnough) {
  Kernel rescheduled = kernel_with("k()", "a\n");
  rescheduled.schedule = 1;
  EXPECT_THAT(compared({{kernel_with("k()", "a\n")}, {rescheduled}}).kernels[0].diff,
              HasSubstr("scheduling"));
  EXPECT_EQ(compared({{kernel_with("k()", "a\n")}, {kernel_with("k()", "a\n", 32)}}).status(),
            CodeStatus::changed);
}

TEST(StoredCode, IsBoundedSaysSoAndSurvivesTheStore) {
  Sides<std::vector<Kernel>> kernels;
  for (const char* name : {"a()", "b()", "c()", "d()"}) {
    kernels.previous.push_back(kernel_with(name, "old\n"));
    kernels.current.push_back(kernel_with(name, "new\n"));
  }
  const Report report{
      .machine_code = {compared(kernels, {.diff_bytes = 45, .list_bytes = 1000})},
      .gpu_rounds = {{"s", false, true, {7}, 90, {{}, GpuState{1, 2, 3, {Throttle::thermal}}}}}};
  const CodeDiff& diff = report.machine_code[0];
  ASSERT_EQ(diff.kernels.size(), 3);
  EXPECT_EQ(diff[KernelStatus::changed], 4);
  EXPECT_FALSE(diff.kernels[0].diff_cut);
  EXPECT_TRUE(diff.kernels[1].diff_cut && diff.kernels[2].diff_cut);
  EXPECT_EQ(diff.kernels[1].diff, "@@ -1,1 +1,1 @@\n");
  const std::string json = report_to_json(report);
  EXPECT_THAT(json, HasSubstr(R"("kernels_cut":true)"));
  EXPECT_EQ(report_to_json(report_from_json(json)), json);
}

TEST(CodeWording, NamesTheResourcesThatMovedAndKeepsNamesInert) {
  Kernel spilling = kernel_with("ns::@all<int>(float*)", "b\n", 40);
  spilling.resources.spill_bytes = 16;
  const CodeDiff diff = compared({{kernel_with(spilling.name, "a\n")}, {spilling}});
  EXPECT_THAT(
      render_report({.machine_code = {diff, diff}}, {.format = Format::markdown}),
      HasSubstr("Machine code changed in 1 of 1 kernel: `@all`, registers 24 → 40, spills 0 → 16 B."));
}

TEST(CodeWording, NamesVersionsWithTheSameFiguresOnce) {
  CodeDiff diff = compared({{kernel_with("scan", "a\n"), kernel_with("sum", "a\n")},
                            {kernel_with("scan", "b\n", 40), kernel_with("sum", "b\n", 40)}});
  diff.kernels[1].name = "scan";
  EXPECT_THAT(render_report({.machine_code = {diff}}, {.format = Format::markdown}),
              HasSubstr("2 of 2 kernels: `scan`, registers 24 → 40; 1 more."));
}

TEST(Dumps, AToolsComplaintBecomesTheGap) {
  const TemporaryFolder folder;
  fs::create_directories(folder.path() / "llvm/bin");
  for (const char* name : {"llvm/bin/llvm-readelf", "llvm/bin/llvm-objdump"}) {
    write_file_atomically(folder.path() / name, "#!/bin/sh\necho unknown GPU >&2; exit 1\n");
    fs::permissions(folder.path() / name, fs::perms::owner_all);
  }
  std::string amd_header = "\177ELF" + std::string(16, '\0');
  amd_header[18] = '\xe0';
  write_file_atomically(folder.path() / "object", amd_header);
  const auto run = [&](const std::string& script) {
    Command command = shell_command(script);
    command.folder = folder.path();
    command.environment["ROCM_PATH"] = folder.path();
    return run_process(command);
  };
  EXPECT_EQ(machine_code::disassemble(run, "object").gap, "llvm-readelf failed: unknown GPU");
}

TEST(Dumps, MayBeDamagedAnywhere) {
  const std::string dump =
      "@@ sass\nFatbin elf code:\n.section .symtab\n 1 0 0x8 1 0 0x1 "
      "w\n.nv.info.k\n\tAttribute:\tEIATTR_PARAM_CBANK\n"
      "\tValue:\t0x2 0x80210\n.nv.constant3\n0x00000001 0x02\nResource usage:\n Function k:\n REG:8 "
      "CONSTANT[0]:8\n"
      "\n\tcode for sm_90\n\t\tFunction : k\n /*0000*/ LDC R1, c[0x3][0x0] ; /* 0x1 */\n /* 0x2 */\n"
      " /*0010*/ BRA 0x10; /* 0x1 */\n@@ gcn\n 1: 10 16 FUNC G D 7 f\n0x00000000 00010000 "
      "0c00\namdhsa.kernels:\n"
      "  - .name: f\n\nDisassembly of section\n10 <f>:\n s_getpc_b64 s[4:5] // 10: 0\n s_add_u32 s4, s4, -20 "
      "// 14: 0\n"
      " s_addc_u32 s5, s5, 0 // 18: 0\n s_branch 1 // 1C: BF820001\n@@ names\nk\tk()\n@@ end\n";
  ASSERT_EQ(machine_code::read_disassembly(dump).kernels.size(), 2);
  for (std::size_t cut = 0; cut + 1 < dump.size(); ++cut) {
    EXPECT_THAT(machine_code::read_disassembly(dump.substr(0, cut)).gap, Not(IsEmpty()));
  }
  Random random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    std::string damaged = dump;
    for (int edit = 0; edit < 3; ++edit) damaged.erase(random() % damaged.size(), random() % 12);
    damaged[random() % damaged.size()] = damaged[random() % damaged.size()];
    ASSERT_NO_THROW(machine_code::read_disassembly(damaged)) << damaged;
  }
}

TEST(Cubin, TheSharedMemoryThatTheSystemReservesIsLeftOutForEitherToolkit) {
  const auto shared_bytes = [](const std::string& header) {
    machine_code::Cubin cubin(header +
                              "\nResource usage:\n Function k:\n REG:17 STACK:0 SHARED:1088 LOCAL:0\n");
    return cubin.function("k").resources.shared_bytes;
  };
  EXPECT_EQ(shared_bytes("64-bit ELF: type=ET_EXEC, ABI=8, sm=90a, toolkit=13.0, flags=0x9005a04"), 64);
  EXPECT_EQ(shared_bytes("64bit elf: type=2, abi=7, sm=90a, toolkit=128, flags = 0x5a0d5a"), 64);
  EXPECT_EQ(shared_bytes("64bit elf: type=1, abi=7, sm=90, toolkit=128, flags = 0x5a055a"), 1088);
}

}  // namespace
}  // namespace benchgate::test
