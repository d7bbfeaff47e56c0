variable "subnet_id" {}

resource "terraform_data" "server" {
  input = var.subnet_id
}

resource "terraform_data" "logs" {}
