//! Where tags can go around a phrase without misnesting the page's own.

use std::ops::Range;

use super::page_text::PageText;
use super::roles::Role;
use super::text_block::GAP;
use super::tree::NodeId;

/// Adjacent content of one element.
struct Run {
    source: Range<usize>,
    parent: NodeId,
}

impl PageText {
    /// The ranges of the source to wrap, in order. `<em>Betti</em> poset` takes one, and `<em>the Betti</em> poset` two.
    pub fn wrappable(&self, passage: usize, range: &Range<usize>) -> Vec<Range<usize>> {
        let (tree, passage) = (&self.tree, &self.passages[passage]);
        let segments = passage.segments_in(range);
        let mut runs: Vec<Run> = Vec::new();
        for (index, segment) in segments.iter().enumerate() {
            // An ignored element may be a link or a button, which no link may hold.
            if !segment.is_verbatim && &passage.text[segment.text.clone()] == GAP && !tree[segment.node].is_text() {
                continue;
            }
            let mut source = segment.source.clone();
            if segment.is_verbatim {
                source.start += range.start.saturating_sub(segment.text.start);
                source.end -= segment.text.end.saturating_sub(range.end);
            }
            let mut run = Run { source, parent: tree[segment.node].parent };
            loop {
                if let Some(last) = runs.pop_if(|last| last.parent == run.parent && last.source.end == run.source.start)
                {
                    run.source.start = last.source.start;
                }
                let (parent, is_whole) = (&tree[run.parent], runs.is_empty() && index + 1 == segments.len());
                let can_hold = parent.has_end_tag() && !parent.is(Role::Block) && parent.name != "a";
                if is_whole || !can_hold || parent.inner != run.source {
                    break;
                }
                run = Run { source: parent.outer.clone(), parent: parent.parent };
            }
            runs.push(run);
        }
        runs.into_iter().map(|run| run.source).filter(|source| !tree.source[source.clone()].trim().is_empty()).collect()
    }
}
