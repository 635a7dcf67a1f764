//! Wily's log format, and the symptoms that can be found in a log.
