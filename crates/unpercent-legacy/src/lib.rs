//! Python 2's urllib.unquote, bug for bug.
