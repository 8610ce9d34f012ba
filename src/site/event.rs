//! What a run tells its caller along the way.

pub enum Event {
    Progress { stage: &'static str, done: usize, total: usize },
    Warning(String),
}
