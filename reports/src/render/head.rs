//! How every page begins.

use crate::words::escape_markup;

/// Whatever a page might hold, a browser fetches nothing for it.
pub(crate) const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
pub(super) const OPENING: &str =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n";

/// What follows the [`OPENING`], up to the body.
pub(super) fn rest(policy: &str, title: &str, style: &str) -> String {
    format!(
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\">\n\
         <link rel=\"icon\" href=\"data:,\">\n<title>{}</title>\n<style>\n{style}</style>\n</head>\n",
        escape_markup(title)
    )
}
