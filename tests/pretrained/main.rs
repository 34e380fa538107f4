//! Tests of the pretrained models. They are built only with the feature `pretrained`.
//!
//! Those in `published` download MiniLM, or with `--ignored` the two larger models. The rest use
//! tiny models from `fixtures/pretrained`, and connect to nothing but a stand-in on this machine.

mod folders;
mod hub;
mod pictures;
mod published;
mod reference;
mod stand_in;
