//! The one handler of every action: it takes the steps that the scene lists for it.

use ai_core::{Action, Call, CallbackError, Context, Ending, Progress};

use super::Happening;
use super::run::Run;
use super::stage::Stage;
use super::turn::Turn;
use crate::scene::steps::{Activity, Span, Step, Steps};

#[derive(Default)]
pub(super) struct Performance(Run);

/// What an action does if the scene does not say.
fn one_second() -> Steps {
    Steps::from([Step::Timed(Activity::Wait(Some(Span(1.0, 1.0))), Vec::new())])
}

fn note(context: &mut Context<'_, Stage>, call: &Call, ending: Option<Ending>) {
    context.host.happenings.push(Happening { entity: context.entity, action: call.action(), ending });
}

impl Action<Stage> for Performance {
    fn start(&mut self, context: &mut Context<'_, Stage>, call: &Call) -> Result<Progress, CallbackError> {
        note(context, call, None);
        self.0 =
            Run::new(context.host.plan.actions.get(&call.action()).map_or_else(one_second, Steps::clone));
        Ok(self.0.advance(&mut Turn::of(context, call.arguments()), 0.0)?)
    }

    fn tick(&mut self, context: &mut Context<'_, Stage>, call: &Call) -> Result<Progress, CallbackError> {
        let dt = context.dt;
        Ok(self.0.advance(&mut Turn::of(context, call.arguments()), dt)?)
    }

    fn stop(&mut self, context: &mut Context<'_, Stage>, call: &Call, ending: Ending) {
        note(context, call, Some(ending));
        self.0.end(context.host);
    }

    fn wind_down(&mut self, context: &mut Context<'_, Stage>, call: &Call) -> bool {
        context.host.plan.slow_stops.get(&call.action()).is_none_or(|seconds| call.elapsed() >= *seconds)
    }
}
