/// The real tool whose behaviour a plan follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    OpenTofu,
    Terraform,
    CloudFormation,
}
