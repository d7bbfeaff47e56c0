# A refactoring that destroys nothing. Delete
# a moved block to see what it prevents.

resource "random_pet" "service" {}

moved {
  from = random_pet.name
  to   = random_pet.service
}

resource "random_password" "database" {
  length = 24
}

module "api" {
  source = "./modules/service"

  name     = random_pet.service.id
  password = random_password.database.result
}

moved {
  from = local_file.config
  to   = module.api.local_file.config
}

resource "terraform_data" "queue" {}

import {
  to = terraform_data.queue
  id = "orders"
}

removed {
  from = terraform_data.legacy_dns

  lifecycle {
    destroy = false
  }
}
