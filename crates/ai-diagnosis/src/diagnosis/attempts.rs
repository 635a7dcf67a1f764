//! Numbers the things that an agent tries: a `do` node, or under a `for_each`, that node with one candidate.

/// How many nodes with candidates are told apart. One that was tried longer ago counts as new.
const REMEMBERED: usize = 256;

/// A plain node's attempt has the node's number. Those with candidates count down from the top of the range.
#[derive(Default)]
pub(super) struct Attempts(Option<Box<Candidates>>);

#[derive(Default)]
struct Candidates {
    /// A digest of those chosen for the next start.
    chosen: Option<u64>,
    /// The latest is last.
    tried: Vec<Tried>,
}

#[derive(Clone, Copy)]
struct Tried {
    node: u32,
    candidates: u64,
    attempt: u32,
}

impl Attempts {
    pub fn choose(&mut self, candidate: u64) {
        let chosen = &mut self.0.get_or_insert_default().chosen;
        let earlier = chosen.map_or(0, |digest| (!digest).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        *chosen = Some(earlier ^ candidate);
    }

    /// What a start of the node tries. `forget` is told if that number stood for something else until now.
    #[inline(always)]
    pub fn start(&mut self, node: u32, forget: impl FnOnce(u32)) -> u32 {
        self.0.as_mut().and_then(|candidates| candidates.start(node, forget)).unwrap_or(node)
    }

    /// What the node's last start tried.
    #[inline(always)]
    pub fn last(&self, node: u32) -> u32 {
        let tried = self.0.as_ref().and_then(|it| it.tried.iter().rfind(|tried| tried.node == node));
        tried.map_or(node, |tried| tried.attempt)
    }
}

impl Candidates {
    #[inline(never)]
    fn start(&mut self, node: u32, forget: impl FnOnce(u32)) -> Option<u32> {
        let candidates = self.chosen.take()?;
        let known = self.tried.iter().rposition(|tried| (tried.node, tried.candidates) == (node, candidates));
        let attempt = match known {
            Some(place) => self.tried.remove(place).attempt,
            None if self.tried.len() < REMEMBERED => u32::MAX - self.tried.len() as u32,
            None => {
                let oldest = self.tried.remove(0).attempt;
                forget(oldest);
                oldest
            }
        };
        self.tried.push(Tried { node, candidates, attempt });
        Some(attempt)
    }
}
