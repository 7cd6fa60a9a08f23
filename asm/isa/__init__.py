"""One opcode table for each CPU, shared by the assembler and the emulator."""
