Parameters:
  Stage:
    Type: String
    AllowedValues: [test, live]
    Default: test
    Description: Live gets a replica and an alarm.
  Password:
    Type: String
    NoEcho: true
    MinLength: 12

Mappings:
  Sizes:
    test: { Database: db.t4g.micro }
    live: { Database: db.m7g.large }

Conditions:
  IsLive: !Equals [!Ref Stage, live]

Resources:
  Database:
    Type: AWS::RDS::DBInstance
    UpdateReplacePolicy: Snapshot
    Properties:
      Engine: postgres
      AllocatedStorage: 20
      DBInstanceClass: !FindInMap [Sizes, !Ref Stage, Database]
      StorageEncrypted: !If [IsLive, true, !Ref AWS::NoValue]
      MasterUsername: shop
      MasterUserPassword: !Ref Password

  Replica:
    Type: AWS::RDS::DBInstance
    Condition: IsLive
    Properties:
      SourceDBInstanceIdentifier: !Ref Database
      DBInstanceClass: db.t4g.medium

  Alarm:
    Type: AWS::CloudWatch::Alarm
    Condition: IsLive
    Properties:
      Namespace: AWS/RDS
      MetricName: ReplicaLag
      Dimensions:
        - Name: DBInstanceIdentifier
          Value: !Ref Replica
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 5
      Threshold: 30
      ComparisonOperator: GreaterThanThreshold

  Address:
    Type: AWS::SSM::Parameter
    Properties:
      Type: String
      Value: !GetAtt Database.Endpoint.Address
