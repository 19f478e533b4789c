pub mod doctor;
pub mod init;
pub mod inspect;
pub mod press;
pub mod provider;
