resource "terraform_data" "server" {}

data "local_file" "greeting" {
  filename = "greeting.txt"
}

data "local_file" "settings" {
  filename   = "settings.txt"
  depends_on = [terraform_data.server]
}

resource "terraform_data" "app" {
  input = data.local_file.settings.content
}

resource "terraform_data" "banner" {
  input = data.local_file.greeting.content
}
