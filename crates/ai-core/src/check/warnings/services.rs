//! Services whose node starts again before their interval is up.

use super::review::has_any_in;
use super::{Review, Warning};
use crate::check::kinds::Structure;
use crate::expr::Expr;
use crate::model::{Looping, Service, Services, Visit};
use crate::value::NodeId;

impl Review<'_> {
    pub(in crate::check) fn services(&mut self, Services(services): &Services) {
        for (service, item) in services.iter().zip(self.field("services").as_list().unwrap_or_default()) {
            let Some((set, every)) = item.get("set").zip(item.get("every")) else { continue };
            self.assignments(set, &service.set);
            let [interval, _] = service.every.bounds();
            let (when, seconds) = match self.idle_seconds().filter(|_| accumulates(service)) {
                _ if self.pass_seconds() < interval => ("", self.pass_seconds()),
                Some(seconds) if seconds < interval => ("when it falls back on its last child, ", seconds),
                _ => continue,
            };
            let ends =
                if seconds > 0.0 { format!("within {} s", seconds as f32) } else { "at once".to_owned() };
            let message = format!(
                "{when}this node ends {ends}, so the service runs at each new entry and not at this interval; put it \
                 on a node that lasts, such as one around a `repeat: forever`"
            );
            self.warn(Warning::RestartedService, every, message);
        }
    }

    /// The most that one pass can take. Services are inside `repeat` and `retry`, and start again with each.
    fn pass_seconds(&self) -> f64 {
        let timeout = self.node().decorators.timeout.as_ref().map_or(f64::INFINITY, |it| it.0.bounds()[1]);
        let seconds = self.texts[self.id.index()].undecorated.longest.min(timeout);
        let inside = NodeId(self.id.0 + 1)..self.node().end;
        if seconds.is_finite() && has_any_in(&self.brain().uninterruptible, &inside) {
            f64::INFINITY
        } else {
            seconds
        }
    }

    /// For a node that starts again as soon as it ends, the most that its unconditional last resort can take.
    fn idle_seconds(&self) -> Option<f64> {
        let node = self.node();
        let repeats = node
            .decorators
            .looping
            .as_ref()
            .is_some_and(|it| it.looping == Looping { again: [false, true], limit: None });
        let is_restarted = repeats || (node.parent.is_none() && node.decorators.gate.is_none());
        let falls_back =
            matches!(node.data.rules().structure(), Structure::Over(Visit::FirstReady | Visit::WhileFailing));
        let last = self.children(self.id).last().filter(|_| is_restarted && falls_back)?;
        let endings = self.texts[last.index()].endings;
        (!endings.may_fail()).then_some(endings.longest)
    }
}

/// Whether it writes a key from that key's own value, so that running more often changes the result.
fn accumulates(service: &Service) -> bool {
    service.set.iter().any(|each| each.value.expr.has(&|expr| *expr == Expr::Key(each.key)))
}
