//! What must hold in a random scene.

macro_rules! rules {
    ($($rule:ident $name:literal $about:literal,)*) => {
        /// Something that physics demands of a scene, whatever the engine. The gravest comes first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule {
            $(#[doc = $about] $rule,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$rule,)*];

            /// What tables and flags call it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$rule => $name,)* }
            }

            /// The rule, as a sentence.
            pub fn about(self) -> &'static str {
                match self { $(Self::$rule => $about,)* }
            }
        }
    };
}

rules! {
    Finishes "finishes" "The engine plays the scene to its end, and every number stays finite.",
    Contained "contained" "Nothing leaves the room.",
    DeepOverlap "deep-overlap" "No overlap passes 30 cm.",
    KeepsOut "keeps-out" "A walker never enters a solid by more than 1 cm.",
    JointGap "joint-gap" "No joint opens by 10 cm.",
    Energy "energy" "Energy never rises by more than 3% of what the scene loses.",
    Momentum "momentum" "On level ice, the centre of mass keeps its speed along the ground to 5 cm/s.",
    LongOverlap "long-overlap" "Overlaps of more than 3 cm last for a second at most, in all.",
    FinalOverlap "final-overlap" "No overlap ends over 2 cm.",
    Stands "stands" "A body that statics holds in place moves by 5 cm at most, and 5 mm for each body under it.",
    Lands "lands" "A body that comes down squarely on a platform stays on it.",
    Falls "falls" "A body that nothing holds up comes down.",
    Senses "senses" "A sensor reports each body that passes through it.",
    Arrives "arrives" "A walker gets to the wall if its way is free, or has steps and slopes within its limits.",
    Reports "reports" "An impact has the speed of the fall, and a cast finds each body on its way and the normal of the first.",
    Sleeps "sleeps" "A damped scene sleeps within 15 s.",
}

impl Rule {
    /// Whether it holds only because of how the scene's bodies are arranged.
    pub(super) fn needs_arrangement(self) -> bool {
        matches!(
            self,
            Self::Stands
                | Self::Lands
                | Self::Falls
                | Self::Senses
                | Self::KeepsOut
                | Self::Arrives
                | Self::Reports
        )
    }

    /// Whether it is about the end, so that a shorter scene would break it in any engine.
    pub(super) fn needs_time(self) -> bool {
        matches!(
            self,
            Self::FinalOverlap
                | Self::Lands
                | Self::Falls
                | Self::Senses
                | Self::Sleeps
                | Self::Arrives
                | Self::Reports
        )
    }

    /// Whether it holds only between walls.
    pub(super) fn needs_walls(self) -> bool {
        matches!(self, Self::Contained | Self::Sleeps | Self::Reports)
    }
}
