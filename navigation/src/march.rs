//! placeholder
use crate::state::UnitState;
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct March;
impl March {
    pub fn check(&self) -> crate::error::Check {
        Ok(())
    }
}
pub(crate) fn leave(_: &mut UnitState) {}
impl crate::Navigator {
    pub(crate) fn advance_marches(&mut self, _: f32) {}
}
