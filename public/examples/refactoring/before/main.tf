resource "random_pet" "name" {}

resource "random_password" "database" {
  length = 24
}

resource "local_file" "config" {
  filename = "api.conf"
  content  = "name = ${random_pet.name.id}"
}

resource "terraform_data" "legacy_dns" {
  input = "api.old.example"
}
