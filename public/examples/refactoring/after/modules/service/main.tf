variable "name" {
  type = string
}

variable "password" {
  type      = string
  sensitive = true
}

resource "local_file" "config" {
  filename = "api.conf"
  content  = "name = ${var.name}"
}

resource "local_sensitive_file" "secret" {
  filename = "api.secret"
  content  = var.password
}

resource "terraform_data" "restart" {
  triggers_replace = [
    local_file.config.id,
    local_sensitive_file.secret.id,
  ]
}
