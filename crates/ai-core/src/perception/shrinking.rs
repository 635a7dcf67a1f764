//! Gives back the working memory that a crowd or a burst of noises needed, once it has passed.

use super::Perception;

/// How many quiet steps pass first, so that a load which comes and goes does not allocate each time.
const PATIENCE: u8 = 32;

impl Perception {
    /// Ends a step.
    pub(super) fn note_load(&mut self, is_heavy: bool) {
        if is_heavy {
            self.steps_until_shrink = PATIENCE;
        } else if self.steps_until_shrink > 0 {
            self.steps_until_shrink -= 1;
            if self.steps_until_shrink == 0 {
                self.shrink_buffers();
            }
        }
    }

    pub(super) fn shrink_buffers(&mut self) {
        self.hits.shrink();
        self.intake.shrink();
        self.questions.shrink();
        self.stimuli.shrink();
        self.noises.shrink();
        self.reports.shrink();
        self.glance.shrink();
    }
}
