//! What the user may choose.

/// What to take from a Tiled map or an LDtk project. A R.U.B.E. scene has no options.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The layers, or groups of layers, that are solid. With none, the map's own marks decide.
    pub layers: Vec<String>,
    /// The scale. By default one tile is a metre wide.
    pub pixels_per_metre: Option<f64>,
    /// The level of an LDtk project, as `Level` or `World/Level`. By default it is the first.
    pub level: Option<String>,
}
