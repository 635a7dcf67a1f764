//! The heap is bounded, whatever call the host forgets.
