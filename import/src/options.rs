//! What the user may choose.

/// What to take from a Tiled map. A R.U.B.E. scene has no options.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The layers, or groups of layers, that are solid. With none, the map's own marks decide.
    pub layers: Vec<String>,
    /// The scale. By default one tile is a metre wide.
    pub pixels_per_metre: Option<f64>,
}
