"""An interpreter of the asset language, written from the manual. It is plain, not fast."""
