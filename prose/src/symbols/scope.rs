//! How far a symbol keeps the meaning that a block gives it.

use crate::document::BlockRole;
use crate::read::html::TextBlock;
use crate::read::titles::role_of_first_word;

const PROOF_ENDS: &[&str] = &["∎", "□", "■", "◻", "QED", "Q.E.D.", r"\square", r"\blacksquare", r"\Box", r"\qed"];

/// For each block, the index of the first that is outside its note, proof, example or section, or else the page.
pub fn ends(blocks: &[TextBlock]) -> Vec<usize> {
    let (mut ends, mut section_ends) = (vec![0; blocks.len()], [blocks.len(); 1 + u8::MAX as usize]);
    let mut section = blocks.len();
    for (index, block) in blocks.iter().enumerate().rev().filter(|(_, block)| block.level > 0) {
        let level = usize::from(block.level);
        ends[index..section].fill(section_ends[level]);
        section_ends[level..].fill(index);
        section = index;
    }
    ends[..section].fill(blocks.len());

    let mut start = 0;
    while start < blocks.len() {
        let end = start + local_length(&blocks[start..]);
        ends[start..end].fill(end);
        start = end.max(start + 1);
    }
    for (index, _) in blocks.iter().enumerate().filter(|(_, block)| block.role == BlockRole::Note) {
        ends[index] = index + 1;
    }
    ends
}

/// That of the proof or example at the start, if one is there.
fn local_length(blocks: &[TextBlock]) -> usize {
    let is_titled_proof = |block: &TextBlock| {
        let after_title = block.text.trim_start().trim_start_matches(char::is_alphabetic);
        role_of_first_word(&block.text) == Some(BlockRole::Proof) && after_title.starts_with(['.', ':'])
    };
    let role = if is_titled_proof(&blocks[0]) { BlockRole::Proof } else { blocks[0].role };
    if !matches!(role, BlockRole::Proof | BlockRole::Example) {
        return 0;
    }
    let is_within = |block: &&TextBlock| {
        [role, BlockRole::Note, BlockRole::Cell, BlockRole::Caption].contains(&block.role) && !is_titled_proof(block)
    };
    let boxed = 1 + blocks[1..].iter().take_while(is_within).count();
    if boxed > 1 || !is_titled_proof(&blocks[0]) {
        return boxed;
    }
    // With no box around it, a proof goes on to its sign.
    let is_open = |block: &&TextBlock| block.role != BlockRole::Heading && !is_titled_proof(block);
    let mut rest = blocks[..1].iter().chain(blocks[1..].iter().take_while(is_open));
    rest.position(ends_proof).map_or(1, |last| last + 1)
}

fn ends_proof(block: &TextBlock) -> bool {
    let text = block.written(&block.whole());
    PROOF_ENDS.iter().any(|sign| text.trim_end().trim_end_matches('$').trim_end().ends_with(sign))
}
