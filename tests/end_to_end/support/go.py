"""Go benchmarks whose time is scripted."""

import shutil

from .tools import need

# Go has no setting for its clock, so `took` writes the duration that `testing` goes by.
HEAD = """package demo
import ("os"; "reflect"; "runtime"; "testing"; "time"; "unsafe")
var slow = func() bool { _, err := os.Stat("slow"); return err == nil }()
func pick(usual, slower int) int { if slow { return slower }; return usual }
func neverReturn() { runtime.Goexit() }
func took(b *testing.B, nanoseconds int) {
    b.StopTimer()
    field := reflect.ValueOf(b).Elem().FieldByName("duration")
    *(*time.Duration)(unsafe.Pointer(field.UnsafeAddr())) = time.Duration(nanoseconds + nanoseconds/8101)
}
"""


def go_files(benchmarks):
    need(shutil.which("go"), "there is no go on PATH")
    return {"go.mod": "module demo\ngo 1.18\n", "demo_test.go": HEAD + benchmarks}
