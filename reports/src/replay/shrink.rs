//! Makes a recording small enough, by dropping contacts and then frames.

use super::recording::Recording;
use super::stored::Replay;

/// With fewer frames than this, motion is worth more than contacts.
const FRAMES_WITH_CONTACTS: usize = 40;

impl Recording {
    /// Packs it into about `bytes`, unless `fewest` frames take more. The first frame, the last and
    /// the `pinned` ones stay whole.
    pub fn shrink(&mut self, bytes: usize, fewest: usize, pinned: impl Fn(u64) -> bool) -> Replay {
        let mut has_contacts = self.frames.iter().any(|frame| frame.contacts.is_some());
        // Frames that are farther apart differ more, so each guess falls a little short.
        for _ in 0..5 {
            let replay = Replay::pack(self);
            let frames = self.frames.len();
            let affordable = frames * bytes / replay.frame_bytes().max(1);
            if affordable >= frames {
                return replay;
            }
            if affordable < FRAMES_WITH_CONTACTS && std::mem::take(&mut has_contacts) {
                let inner = self.frames.iter_mut().take(frames - 1).skip(1);
                inner
                    .filter(|frame| !pinned(frame.step))
                    .for_each(|frame| frame.contacts = None);
            } else if frames <= fewest {
                return replay;
            } else {
                self.keep_frames((affordable * 9 / 10).max(fewest), &pinned);
            }
        }
        Replay::pack(self)
    }

    /// Drops frames until `wanted` are left, beside the `pinned` ones. It keeps the first after
    /// the half of the run, then after the quarters and so on, so that what one engine keeps of a scene
    /// is also kept by another that has room for more, and the two can be compared.
    fn keep_frames(&mut self, wanted: usize, pinned: impl Fn(u64) -> bool) {
        let (frames, wanted) = (self.frames.len(), wanted.max(2));
        if wanted >= frames {
            return;
        }
        let mut keep = vec![false; frames];
        (keep[0], keep[frames - 1]) = (true, true);
        let end = self.frames[frames - 1].step as f64;
        for rank in 1..wanted as u32 - 1 {
            let step = end * f64::from(rank.reverse_bits()) / 2f64.powi(32);
            let later = (self.frames).partition_point(|frame| (frame.step as f64) < step);
            keep[later] = true;
        }
        let mut keep = keep.into_iter();
        // A cast may be made only once, so the next frame shows those of a frame that is dropped.
        let mut casts = Vec::new();
        self.frames.retain_mut(|frame| {
            let kept = keep.next() == Some(true) || pinned(frame.step);
            if !frame.casts.is_empty() {
                casts = std::mem::take(&mut frame.casts);
            }
            if kept {
                frame.casts = std::mem::take(&mut casts);
            }
            kept
        });
    }
}
