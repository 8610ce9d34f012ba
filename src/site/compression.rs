//! The compressed copies, such as `a.html.gz`, that servers send in place of a file.

use std::io::{self, Read};

use flate2::read::{GzEncoder, MultiGzDecoder, ZlibDecoder, ZlibEncoder};
use ruzstd::decoding::StreamingDecoder;
use ruzstd::encoding::CompressionLevel;

const BROTLI_BUFFER: usize = 4096;
/// The two levels above it take many times as long.
const BROTLI_QUALITY: u32 = 9;
const BROTLI_WINDOW_BITS: u32 = 22;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Deflate,
    Brotli,
    Zstandard,
}

impl Compression {
    pub const BY_EXTENSION: [(&str, Self); 7] = [
        ("gz", Self::Gzip),
        ("gzip", Self::Gzip),
        ("zz", Self::Deflate),
        ("br", Self::Brotli),
        ("brotli", Self::Brotli),
        ("zst", Self::Zstandard),
        ("zstd", Self::Zstandard),
    ];

    /// The name of the file that `name` is a compressed copy of.
    pub fn split(name: &str) -> Option<(&str, Self)> {
        let (plain, extension) = name.rsplit_once('.')?;
        Self::BY_EXTENSION
            .into_iter()
            .find_map(|(known, compression)| (known == extension).then_some((plain, compression)))
    }

    pub fn compress(self, plain: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Self::Gzip => read_all(GzEncoder::new(plain, flate2::Compression::best())),
            Self::Deflate => read_all(ZlibEncoder::new(plain, flate2::Compression::best())),
            Self::Brotli => {
                read_all(brotli::CompressorReader::new(plain, BROTLI_BUFFER, BROTLI_QUALITY, BROTLI_WINDOW_BITS))
            }
            Self::Zstandard => Ok(ruzstd::encoding::compress_to_vec(plain, CompressionLevel::Fastest)),
        }
    }

    /// At most `limit` bytes.
    pub fn expand<'a>(self, compressed: impl Read + 'a, limit: usize) -> io::Result<Vec<u8>> {
        let decoder: Box<dyn Read + 'a> = match self {
            Self::Gzip => Box::new(MultiGzDecoder::new(compressed)),
            Self::Deflate => Box::new(ZlibDecoder::new(compressed)),
            Self::Brotli => Box::new(brotli::Decompressor::new(compressed, BROTLI_BUFFER)),
            Self::Zstandard => Box::new(StreamingDecoder::new(compressed).map_err(io::Error::other)?),
        };
        read_all(decoder.take(limit as u64))
    }
}

fn read_all(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    Ok(bytes)
}
