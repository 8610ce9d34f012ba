// The product of packed_dot.rs, which puts the constants of a tile before this.

@group(0) @binding(0) var<storage, read_write> quads: array<u32>;
@group(0) @binding(1) var<storage, read_write> steps: array<f32>;
@group(0) @binding(2) var<storage, read_write> codes: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> scales: array<vec4<f32>>;
@group(0) @binding(4) var<storage, read_write> output: array<f32>;
@group(0) @binding(5) var<storage, read> sizes: Sizes;

struct Sizes { rows: u32, blocks: u32, columns: u32, bits: u32 }

const ACROSS = COLUMNS / 4;
const PER_SLICE = THREADS / SLICES;

// A block for each slice: `[slice][row][quad]`, and `[slice][quad][four of the columns]`.
var<workgroup> left: array<u32, SLICES * ROWS * 8>;
var<workgroup> right: array<vec4<u32>, SLICES * 8 * ACROSS>;
var<workgroup> parts: array<vec4<f32>, THREADS>;

fn store(sums: vec4<f32>, row: u32, column: u32) {
  for (var index = 0u; index < 4; index++) {
    if row < sizes.rows && column + index < sizes.columns {
      output[row * sizes.columns + column + index] = sums[index];
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) tile: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
  let slice = thread / PER_SLICE;
  let own_four = thread % ACROSS;
  let own_row = thread % PER_SLICE / ACROSS * THREAD_ROWS;
  let top = tile.y * ROWS;
  let fours = (sizes.columns + 3) / 4;
  let four = min(tile.x * ACROSS + own_four, fours - 1);

  var sums = array<vec4<f32>, THREAD_ROWS>();
  for (var start = 0u; start < sizes.blocks; start += SLICES) {
    for (var place = thread; place < SLICES * ROWS * 8; place += THREADS) {
      let row = min(top + place / 8 % ROWS, sizes.rows - 1);
      let block = min(start + place / (8 * ROWS), sizes.blocks - 1);
      left[place] = quads[(row * sizes.blocks + block) * 8 + place % 8];
    }
    for (var place = thread; place < SLICES * 8 * ACROSS; place += THREADS) {
      let quad = place / ACROSS % 8;
      let block = min(start + place / (8 * ACROSS), sizes.blocks - 1);
      let words = codes[(block * sizes.bits + quad % sizes.bits) * fours + four];
      // In the high half of its byte, a code of 4 bits keeps its sign, and is 16 times its value.
      let high = (words << vec4(select(0u, 4u, quad < 4))) & vec4(0xf0f0f0f0u);
      right[place] = select(words, high, sizes.bits == 4);
    }
    workgroupBarrier();

    let block = start + slice;
    if block < sizes.blocks {
      var products = array<vec4<i32>, THREAD_ROWS>();
      for (var quad = 0u; quad < 8; quad++) {
        let b = right[(slice * 8 + quad) * ACROSS + own_four];
        for (var row = 0u; row < THREAD_ROWS; row++) {
          let a = left[(slice * ROWS + own_row + row) * 8 + quad];
          products[row] += vec4(dot4I8Packed(a, b.x), dot4I8Packed(a, b.y), dot4I8Packed(a, b.z), dot4I8Packed(a, b.w));
        }
      }
      let scale = scales[block * fours + four] * select(1.0, 0.0625, sizes.bits == 4);
      for (var row = 0u; row < THREAD_ROWS; row++) {
        let own = min(top + own_row + row, sizes.rows - 1);
        sums[row] += vec4<f32>(products[row]) * scale * steps[own * sizes.blocks + block];
      }
    }
    workgroupBarrier();
  }

  let column = tile.x * COLUMNS + 4 * own_four;
  for (var row = 0u; row < THREAD_ROWS; row++) {
    parts[thread] = sums[row];
    workgroupBarrier();
    if slice == row % SLICES {
      var whole = vec4(0.0);
      for (var other = 0u; other < SLICES; other++) {
        whole += parts[other * PER_SLICE + thread % PER_SLICE];
      }
      store(whole, top + own_row + row, column);
    }
    workgroupBarrier();
  }
}
