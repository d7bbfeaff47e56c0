# Lets traffic out to the database.
resource "terraform_data" "web_firewall" {
  input = terraform_data.db_firewall.id
}

# Lets traffic in from the web servers.
resource "terraform_data" "db_firewall" {
  input = terraform_data.web_firewall.id
}
