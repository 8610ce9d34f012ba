//! Quantized weights.
//!
//! A packed matrix is a matrix of 8-bit integers with one float scale per row. At 4 bits, each
//! integer is a code from -8 to 7 times a small multiplier that its block of 32 shares. A float
//! per block would be a shade more exact, but this way a whole row is one integer dot product.

/// How many neighbours in a row share a multiplier.
pub const BLOCK: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bits {
    Four = 4,
    Eight = 8,
}

impl Bits {
    /// The bytes that one block's codes take.
    pub const fn block_bytes(self) -> usize {
        BLOCK * self as usize / 8
    }
}

/// Rows are padded with zeros to whole blocks.
#[derive(Clone, Debug, PartialEq)]
pub struct Packed {
    pub shape: [usize; 2],
    pub bits: Bits,
    /// In two's complement. At 4 bits, byte `i` of a block holds code `i` low and `i + 16` high.
    pub codes: Vec<u8>,
    /// One per block at 4 bits, within [`Self::MULTIPLIERS`]. None at 8 bits.
    pub multipliers: Vec<i8>,
    /// One per row.
    pub scales: Vec<f32>,
}

impl Packed {
    /// Those whose product with any code fits in 8 bits.
    pub const MULTIPLIERS: std::ops::RangeInclusive<i8> = -15..=16;

    pub fn blocks_per_row(&self) -> usize {
        self.shape[1].div_ceil(BLOCK)
    }

    /// The multiplier of a block, counted from the start of the matrix.
    pub fn multiplier(&self, block: usize) -> i8 {
        match self.bits {
            Bits::Four => self.multipliers[block],
            Bits::Eight => 1,
        }
    }

    /// Adds one row, unpacked, to `out`.
    #[inline(always)]
    pub fn add_row(&self, row: usize, out: &mut [f32]) {
        const HALF: usize = BLOCK / 2;
        let bytes = self.bits.block_bytes();
        for (block, out) in (row * self.blocks_per_row()..).zip(out.chunks_mut(BLOCK)) {
            let (codes, mut signed) = (&self.codes[block * bytes..], [0; BLOCK]);
            match self.bits {
                Bits::Eight => signed.copy_from_slice(bytemuck::cast_slice(&codes[..BLOCK])),
                Bits::Four => {
                    for (index, &byte) in codes[..HALF].iter().enumerate() {
                        (signed[index], signed[HALF + index]) = ((byte << 4) as i8 >> 4, byte as i8 >> 4);
                    }
                }
            }
            let scale = f32::from(self.multiplier(block)) * self.scales[row];
            for (value, code) in out.iter_mut().zip(signed) {
                *value += f32::from(code) * scale;
            }
        }
    }
}
