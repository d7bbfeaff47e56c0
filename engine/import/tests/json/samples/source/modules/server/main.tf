variable "image" {}
variable "network" {}

resource "terraform_data" "this" {
  triggers_replace = var.image
  input            = var.network
}

output "id" {
  value = terraform_data.this.id
}
