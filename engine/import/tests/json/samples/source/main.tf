variable "image" {
  default = "v2"
}

variable "api_key" {
  default   = "key-7f3a9c"
  sensitive = true
}

locals {
  server_id = module.server.id
}

resource "terraform_data" "network" {
  input = "10.0.0.0/16"
}

module "server" {
  source  = "./modules/server"
  image   = var.image
  network = terraform_data.network.id
}

resource "terraform_data" "dns" {
  count            = 2
  triggers_replace = module.server.id
}

resource "terraform_data" "monitor" {
  input = local.server_id
}

resource "random_password" "database" {
  length  = 12
  keepers = { image = var.image }
}

resource "local_file" "settings" {
  filename = "settings.txt"
  content  = "${var.api_key}-${var.image}"
}

check "health" {
  data "local_file" "status" {
    filename = "status.txt"
  }

  assert {
    condition     = data.local_file.status.id != ""
    error_message = "The site is down."
  }
}

output "api_key" {
  value     = "${var.api_key}-${var.image}"
  sensitive = true
}

output "server" {
  value = module.server.id
}
