// LZ4's block format: some bytes as they are, then a copy of earlier ones, and so on.

const SHORTEST_COPY = 4;
const LONG = 15; // a length that goes on in the bytes that follow
const WORTH_A_CALL = 48; // bytes. A loop is quicker for fewer.

export function decompress(block, output) {
  let from = 0;
  let to = 0;

  function lengthFrom(nibble) {
    let length = nibble;
    if (nibble === LONG) do length += block[from]; while (block[from++] === 255);
    return length;
  }

  for (;;) {
    const token = block[from++];
    for (const end = to + lengthFrom(token >> 4); to < end; ) output[to++] = block[from++];
    if (from >= block.length) return;
    let source = to - (block[from++] | (block[from++] << 8));
    const end = to + lengthFrom(token & LONG) + SHORTEST_COPY;
    // A copy may run on into its own result, so what can be taken at once doubles each time.
    while (end - to > WORTH_A_CALL) {
      const length = Math.min(to - source, end - to);
      output.copyWithin(to, source, source + length);
      to += length;
    }
    while (to < end) output[to++] = output[source++];
  }
}
