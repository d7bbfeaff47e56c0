variable "backups" {
  default = true
}

resource "terraform_data" "server" {
  input = "web"
}

resource "terraform_data" "alarm" {
  input = "Watch ${terraform_data.server.id}"
}

resource "terraform_data" "label" {
  input = "Server ${terraform_data.server.input}"
}
