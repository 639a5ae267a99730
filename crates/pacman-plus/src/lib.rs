//! pacman-plus
