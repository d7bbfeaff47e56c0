resource "terraform_data" "network" {}

resource "terraform_data" "server" {
  input = terraform_data.network.id

  # Runs a command once the server is created.
  provisioner "local-exec" {
    command = "./announce.sh"
  }
}

resource "terraform_data" "dns_record" {
  input = terraform_data.server.id
}

resource "terraform_data" "database" {
  input = terraform_data.network.id
}

resource "terraform_data" "backup" {
  input = terraform_data.database.id
}
