"""Optimises LLVM IR, and makes an object file of it for this computer.

llvmlite lets only one thread work at a time, so this module runs as a program of its own while its
parent goes on translating. To start quickly, it imports nothing of ours.
"""

import marshal
import re
import subprocess
import sys
from typing import Any

import llvmlite.binding as llvm


def cpu_features() -> str:
    return str(llvm.get_host_cpu_features().flatten())


def target_machine() -> Any:
    """For code that LLVM's JIT can load: Mach-O on macOS, and ELF elsewhere, even on Windows."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    host = llvm.Target.from_triple(llvm.get_process_triple())
    return host.create_target_machine(llvm.get_host_cpu_name(), cpu_features(), opt=3, jit=True)


def optimise_in_subprocess(texts: list[str], shared: set[str]) -> bytes:
    """`texts` are a module and its libraries. `shared` are the symbols that cross object files."""
    job = marshal.dumps((texts, shared))
    result = subprocess.run([sys.executable, __file__], input=job, capture_output=True, check=False)
    if result.returncode:
        raise RuntimeError(f"LLVM has failed:\n{result.stderr.decode(errors='replace')}")
    return result.stdout


def _optimise(texts: list[str], shared: set[str]) -> bytes:
    (module, *libraries), machine = map(llvm.parse_assembly, texts), target_machine()
    for library in libraries:
        module.link_in(library)
    for value in (*module.functions, *module.global_variables):
        if value.name.startswith("numba.dynamic.globals"):  # an address in another process
            raise NotImplementedError("a compiled table must be contiguous, and under 1 MB")
        if not value.is_declaration and value.name not in shared:
            value.linkage = "internal"
    module.verify()
    unused = llvm.create_new_module_pass_manager()
    unused.add_global_dead_code_eliminate_pass()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(3))
    unused.run(module, passes)
    passes.getModulePassManager().run(module, passes)
    # LLVM's intrinsics need only the C library. Any other symbol, such as one of numba's helpers,
    # would be missing from a process that loads the code without importing numba.
    for value in (*module.functions, *module.global_variables):
        if value.is_declaration and not value.name.startswith("llvm.") and value.name not in shared:
            raise NotImplementedError(f"compiled code cannot use {value.name}")
    code = bytes(machine.emit_object(module))
    # LLVM may work out a loop's count in 128 bits. The C library has no function to divide those.
    if wide := re.search(rb"__u?(div|mod)ti3", code):
        raise NotImplementedError(f"compiled code cannot use {wide[0].decode()}")
    return code


if __name__ == "__main__":
    sys.stdout.buffer.write(_optimise(*marshal.loads(sys.stdin.buffer.read())))
