//! The page that sets implementations side by side.
